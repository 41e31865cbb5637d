// Notes how to lose each context and device, as a driver's reset would.
const losers = [];
window.loseDevices = () => {
  for (const lose of losers.splice(0)) lose();
};

const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (...args) {
  const context = getContext.apply(this, args);
  losers.push(() => context.getExtension('WEBGL_lose_context').loseContext());
  return context;
};

const { requestDevice } = GPUAdapter.prototype;
GPUAdapter.prototype.requestDevice = async function (...args) {
  const device = await requestDevice.apply(this, args);
  losers.push(() => device.destroy());
  return device;
};
