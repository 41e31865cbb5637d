HTMLCanvasElement.prototype.getContext = new Proxy(HTMLCanvasElement.prototype.getContext, {
  apply: (getContext, canvas, args) =>
    args[0].endsWith('webgl2') ? null : getContext.apply(canvas, args),
});
