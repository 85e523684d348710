// Streamlit runs this from a blob, where only an absolute address can be imported.

export default async function (component) {
  const { mount } = await import(`${location.origin}/assets/my_trips/main.js`);
  mount(component);
}
