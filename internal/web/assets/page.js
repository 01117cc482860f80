// @ts-check
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// The page works without this script. It adds keys, copying and live progress.

const steps = new Map([["j", 1], ["k", -1]]);

document.addEventListener("keydown", (event) => {
  const focused = document.activeElement;
  if (event.ctrlKey || event.metaKey || event.altKey || focused instanceof HTMLInputElement) return;
  const stops = [...document.querySelectorAll(".stop")];
  const at = stops.findIndex((stop) => stop.contains(focused));
  const step = steps.get(event.key);
  const target = step ? stops[Math.max(at + step, 0)] : stops[at]?.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  target.focus();
  if (target instanceof HTMLButtonElement) target.click();
});

document.addEventListener("click", async ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.copy) {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = "Copied";
  }
});

/** Replaces the page when its run has moved on, unless someone is writing a reason. */
async function follow() {
  const main = document.querySelector("main");
  if (!main?.dataset.pause) return;
  const writing = () => [...main.querySelectorAll("input")].some((input) => input.name === "reason" && (input.value || input === document.activeElement));
  const url = new URL(location.href);
  url.searchParams.set("unless", main.dataset.version ?? "");
  const response = document.hidden ? undefined : await fetch(url).catch(() => undefined);
  const fresh = response?.status === 200 && new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (fresh && !writing()) {
    const focused = document.activeElement?.id ?? "";
    main.replaceWith(fresh);
    document.getElementById(focused)?.focus({ preventScroll: true });
  }
  setTimeout(follow, Number(main.dataset.pause));
}

setTimeout(follow, 300);
