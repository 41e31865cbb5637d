{
  const owners = { window, Object, Array, Math, Number, Promise, Symbol };
  for (const name of ['Object', 'Array', 'String', 'Function', 'Promise']) {
    owners[`${name}.prototype`] = window[name].prototype;
  }
  const snapshot = () => {
    const values = new Map();
    for (const [title, owner] of Object.entries(owners)) {
      for (const name of Object.getOwnPropertyNames(owner)) {
        const { value, get } = Object.getOwnPropertyDescriptor(owner, name);
        values.set(`${title}.${name}`, get || value);
      }
    }
    return values;
  };
  window.changedGlobals = () =>
    [...snapshot()]
      .filter(([name, value]) => !before.has(name) || !Object.is(before.get(name), value))
      .map(([name]) => name);
  const before = snapshot();
}
