HTMLCanvasElement.prototype.getContext = new Proxy(HTMLCanvasElement.prototype.getContext, {
  apply: (getContext, canvas, args) =>
    args[0].endsWith('webgl') ? null : getContext.apply(canvas, args),
});
