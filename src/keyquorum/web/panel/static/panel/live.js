// Keeps a page fresh. With `data-live`, a region is fetched again; with `data-reload`, the whole page.

const region = document.querySelector("[data-live], [data-reload]");

async function refresh() {
  // Replacing the region under someone's keyboard would lose their place, and an unseen page should take no work.
  if (document.hidden || ("live" in region.dataset && region.contains(document.activeElement))) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById(region.id);
  if (!fresh) location.reload();
  else if ("live" in region.dataset) region.replaceChildren(...fresh.childNodes);
}

setInterval(refresh, 15000);
