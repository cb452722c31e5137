// What the reader has chosen. It is kept in the page's address, so Back, reload and links work.

class Address {
  /** `draw(state)` is called after each change. A choice that was not made is undefined. */
  constructor(draw) {
    this.draw = draw;
    this.controls = document.querySelectorAll("main [name]");
    for (const control of this.controls) {
      control.addEventListener("input", () =>
        this.change({ [control.name]: control.value }, control.matches("input") && control),
      );
    }
    addEventListener("popstate", () => this.follow());
  }

  follow() {
    this.typedIn = null;
    return this.show(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  }

  /** A blank value undoes a choice. All that is typed into one box is one step of the history. */
  change(changes, typedIn = null) {
    const chosen = Object.entries({ ...this.state, ...changes })
      .filter(([, value]) => !isBlank(value))
      .map(([name, value]) => [name, String(value)]);
    const fragment = String(new URLSearchParams(chosen));
    const step = typedIn && typedIn === this.typedIn ? "replaceState" : "pushState";
    this.typedIn = typedIn;
    try {
      if (fragment !== location.hash.slice(1)) history[step](null, "", `#${fragment}`);
    } catch {
      // A page in a sandboxed frame may not change its address, and works without.
    }
    return this.show(Object.fromEntries(chosen));
  }

  show(state) {
    this.state = state;
    for (const control of this.controls) {
      const value = state[control.name] ?? "";
      if (control.matches("input") && control.value !== value) control.value = value;
    }
    return this.draw(state);
  }
}

/** Select `wanted` in a list, or `otherwise` if it has no such option. Returns the value chosen. */
function selected(list, wanted, otherwise = list.options[0].value) {
  list.value = wanted;
  if (list.selectedIndex < 0) list.value = otherwise;
  return list.value;
}

const option = (value, text) => element("option", { value }, text);
