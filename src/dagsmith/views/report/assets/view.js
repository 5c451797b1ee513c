"use strict";

// Pans and zooms a drawing by moving its view box.
class View {
  static LARGEST_FIT = 1.7;
  static LARGEST = 6;
  static READABLE = 1.2;
  static DISTANT = 0.25;
  static CLICK_SLACK = 4;

  constructor(canvas) {
    this.canvas = canvas;
    this.svg = canvas.querySelector("svg");
    const { x, y, width, height } = this.svg.viewBox.baseVal;
    this.whole = { x, y, width, height };
    this.wasDragged = false;
    this.fit();
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.drag(event));
    new ResizeObserver(() => this.onResize()).observe(canvas);
  }

  // The point (x, y) of the drawing goes in the middle, at `scale` pixels a unit.
  show(x, y, scale) {
    Object.assign(this, { x, y, scale, isFitted: false });
    this.canvas.classList.toggle("distant", scale < View.DISTANT);
    const width = this.canvas.clientWidth / scale;
    const height = this.canvas.clientHeight / scale;
    this.svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }

  fittingScale() {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height } = this.whole;
    return Math.min(clientWidth / width, clientHeight / height, View.LARGEST_FIT);
  }

  fit() {
    const { x, y, width, height } = this.whole;
    this.show(x + width / 2, y + height / 2, this.fittingScale());
    this.isFitted = true;
  }

  onResize() {
    if (this.isFitted) this.fit();
    else this.show(this.x, this.y, this.scale);
  }

  // The point `still` keeps its place on the screen.
  zoom(factor, still = this) {
    const scale = Math.min(Math.max(this.scale * factor, this.fittingScale() / 2), View.LARGEST);
    const kept = this.scale / scale;
    this.show(still.x + (this.x - still.x) * kept, still.y + (this.y - still.y) * kept, scale);
  }

  // Moves only if the element is too small to read or out of sight.
  reveal(element) {
    const box = element.getBoundingClientRect();
    const frame = this.canvas.getBoundingClientRect();
    const isInSight = box.left >= frame.left && box.right <= frame.right
      && box.top >= frame.top && box.bottom <= frame.bottom;
    if (isInSight && this.scale >= View.READABLE * 0.75) return;
    const middle = this.pointAt(box.x + box.width / 2, box.y + box.height / 2);
    this.show(middle.x, middle.y, Math.max(this.scale, View.READABLE));
  }

  pointAt(clientX, clientY) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    this.zoom(Math.exp(-pixels / 400), this.pointAt(event.clientX, event.clientY));
  }

  drag(start) {
    if (start.button !== 0 || !start.isPrimary) return;
    const { x, y } = this;
    const ending = new AbortController();
    const options = { signal: ending.signal };
    this.wasDragged = false;
    window.addEventListener("pointermove", (event) => {
      const across = event.clientX - start.clientX;
      const down = event.clientY - start.clientY;
      this.wasDragged ||= Math.hypot(across, down) > View.CLICK_SLACK;
      if (this.wasDragged && event.isPrimary) {
        this.show(x - across / this.scale, y - down / this.scale, this.scale);
      }
    }, options);
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, () => ending.abort(), options);
    }
  }
}
