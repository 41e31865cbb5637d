for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  const { getExtension, getSupportedExtensions } = prototype;
  prototype.getExtension = function (name) {
    return /float/i.test(name) ? null : getExtension.call(this, name);
  };
  prototype.getSupportedExtensions = function () {
    return getSupportedExtensions.call(this).filter((name) => !/float/i.test(name));
  };
}
