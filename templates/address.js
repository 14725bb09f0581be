// The address holds the test, and in `at` the place that a link led to.

let isTyping = false; // typing in one field makes just one step for the Back button

function record(method, place) {
  const address = new URLSearchParams();
  for (const name of TEST_FIELDS) address.set(name, fields[name].value.trim());
  if (!address.get("grades")) address.delete("grades");
  if (place) address.set("at", place.id);
  const hash = `#${address}`.replaceAll("%2C", ",");
  try {
    if (hash !== location.hash) history[method](null, "", hash);
  } catch {
    // A notebook's frame has no address of its own, and works without one.
  }
}

function recordTest() {
  document.getElementById("kept").textContent = "";
  record(isTyping ? "replaceState" : "pushState");
  isTyping = true;
}

function goTo(place) {
  if (place === classBox) classBox.open = true;
  else place.tabIndex = -1;
  (place === classBox ? pasted : place).focus({ preventScroll: true });
  place.scrollIntoView();
}

function openAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const anchor = document.getElementById(location.hash.slice(1));
  // A bare anchor names a place but no test, so the test on screen stays.
  const named = (name) => (anchor && shownFields ? fields[name].value : (address.get(name) ?? data.given[name] ?? ""));
  const place = anchor ?? document.getElementById(address.get("at"));
  // Only the fields may regrade a class, so the address gives way to them.
  const isRefused = hasClass() && TEST_FIELDS.some((name) => named(name) !== fields[name].value.trim());
  if (isRefused) record("replaceState", place);
  else for (const name of TEST_FIELDS) fields[name].value = named(name);
  isTyping = false;
  show({ scrolls: address.has("items") && !place });
  document.getElementById("kept").textContent = isRefused ? "While a class is pasted, the test changes only when you type another." : "";
  if (place) goTo(place);
}

form.addEventListener("focusin", () => (isTyping = false));
addEventListener("popstate", openAddress);

// Left to the browser, a link within the page would replace the test in the address.
document.addEventListener("click", (event) => {
  const place = document.getElementById(event.target.closest("a[href^='#']")?.hash.slice(1));
  if (!place) return;
  event.preventDefault();
  record("pushState", place);
  goTo(place);
});
