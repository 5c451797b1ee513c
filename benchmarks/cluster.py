"""The bootstrap on Dask workers of one thread each, and what a job costs the scheduler."""

import logging
from functools import partial

import psutil
from distributed import Client, LocalCluster

import dagsmith
from benchmarks.measure import best_seconds, print_heading, print_row
from benchmarks.scale import sample_network

REPLICATES = 100


def main():
    table = dagsmith.read_table(sample_network(40, 5000)[0])
    trivial = dagsmith.read_table({"a": [0, 1] * 5})
    job = partial(dagsmith.bootstrap, table, replicates=REPLICATES)
    job(replicates=2)
    print_heading(
        "Where", f"{REPLICATES} replicates", "Ratio", "Client and scheduler, for each job"
    )
    alone = best_seconds(partial(job, threads=1), 1)
    print_row("One local thread", f"{alone:.1f} s", "", "")
    times = []
    for workers in (1, 2):
        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        with (
            LocalCluster(
                n_workers=workers, threads_per_worker=1, silence_logs=logging.ERROR, **options
            ) as cluster,
            Client(cluster) as client,
        ):
            job(replicates=4, cluster=client)  # The workers import dagsmith.
            times.append(best_seconds(partial(job, cluster=client), 1))
            # Both live in this process, and are the part that more workers cannot share.
            before = sum(psutil.Process().cpu_times()[:2])
            dagsmith.bootstrap(trivial, replicates=1000, algorithm="hc", cluster=client)
            serial = (sum(psutil.Process().cpu_times()[:2]) - before) / 1000
        ratio = f"{times[0] / times[-1]:.2f}"
        print_row(f"Workers: {workers}", f"{times[-1]:.1f} s", ratio, f"{1000 * serial:.1f} ms")


if __name__ == "__main__":
    main()
