// Lists the shaders that compile. A tuned one's label is its name, and then its plan.
window.compiledShaders = [];
{
  const create = Reflect.get(GPUDevice.prototype, 'createComputePipelineAsync');
  GPUDevice.prototype.createComputePipelineAsync = async function (descriptor) {
    const pipeline = await create.call(this, descriptor);
    window.compiledShaders.push(pipeline.label.split('{')[0]);
    return pipeline;
  };
}
