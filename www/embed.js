// <sphere-glass link="lab=rates&xi=x^4"> is a lazy iframe that sizes itself, follows its `link`
// attribute, and announces `result` and `error` events. See docs/embedding.md.
(() => {
  const page = new URL("index.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  class SphereGlass extends HTMLElement {
    static observedAttributes = ["link"];
    #frame = document.createElement("iframe");
    #ready = false;
    #visible = false;
    // Firefox does not tell a frame from another site that it has left the screen, so we do.
    #nearby = new IntersectionObserver(
      (entries) => {
        this.#visible = entries.at(-1)?.isIntersecting ?? false;
        if (this.#visible) this.#load();
        this.#tell();
      },
      { rootMargin: "200px" },
    );
    #themes = new MutationObserver(() => this.#tell());

    connectedCallback() {
      this.style.display ||= "block";
      Object.assign(this.#frame.style, { display: "block", width: "100%", height: "460px", border: "0", maxWidth: "none", maxHeight: "none" });
      Object.assign(this.#frame, { title: this.title || "sphereglass figure", allowFullscreen: true });
      this.replaceChildren(this.#frame);
      this.#nearby.observe(this);
      for (const element of [document.documentElement, document.body]) {
        this.#themes.observe(element, { attributeFilter: ["class", "data-theme", "data-bs-theme"] });
      }
      addEventListener("message", this.#hear);
      addEventListener("beforeprint", this.#load);
    }

    disconnectedCallback() {
      this.#ready = false;
      this.#frame.removeAttribute("src");
      this.#nearby.disconnect();
      this.#themes.disconnect();
      removeEventListener("message", this.#hear);
      removeEventListener("beforeprint", this.#load);
    }

    attributeChangedCallback() {
      this.#tell(this.#query());
    }

    /** The query of `link`, showing the figure alone unless it says otherwise. */
    #query() {
      const link = this.getAttribute("link") ?? "";
      const query = link.trim().replace(/^[^=]*[?#]/, "").replace(/#.*/s, "");
      return /(^|&|;)embed=/i.test(query) ? query : `${query}&embed=figure`;
    }

    #load = () => {
      this.#frame.src ||= `${page}#${(this.#loaded = this.#query())}`;
    };
    #loaded = "";

    /** @param {string} [link] */
    #tell(link) {
      if (!this.#ready) return;
      // Light text means a dark host, whatever gave it its colours.
      const [red, green, blue] = (getComputedStyle(this).color.match(/[\d.]+/g) ?? []).map(Number);
      const dark = red + green + blue > 384;
      this.#frame.contentWindow?.postMessage({ sphereglass: "set", sized: true, dark, visible: this.#visible, link }, "*");
    }

    /** @param {MessageEvent} event */
    #hear = ({ source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      const kind = data?.sphereglass;
      if (kind === "ready") {
        this.#ready = true;
        this.#tell(this.#query() === this.#loaded ? undefined : this.#query());
      } else if (kind === "size" && data.height > 0) {
        this.#frame.style.height = `${Number(data.height)}px`;
        // reveal.js centres a slide by the height that it had on arrival.
        const { Reveal } = /** @type {any} */ (window);
        if (Reveal?.isReady?.()) Reveal.layout();
      } else if (kind === "done") {
        this.dispatchEvent(new CustomEvent("result", { detail: data.detail, bubbles: true }));
      } else if (kind === "error") {
        this.dispatchEvent(new CustomEvent("error", { detail: data.detail }));
      }
    };
  }

  if (!customElements.get("sphere-glass")) customElements.define("sphere-glass", SphereGlass);
})();
