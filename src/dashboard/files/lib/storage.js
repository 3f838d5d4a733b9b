// What the browser remembers. Where it refuses to store anything, values last until the page is left.

/** @param {'localStorage' | 'sessionStorage'} area */
function storage(area) {
  /** @type {Map<string, string>} */
  const fallback = new Map();
  return {
    /** @param {string} name */
    get(name) {
      try {
        return fallback.get(name) ?? window[area].getItem(`shortlink.${name}`) ?? '';
      } catch {
        return '';
      }
    },
    /**
     * @param {string} name
     * @param {string} value Empty to forget it.
     */
    set(name, value) {
      try {
        if (value) {
          window[area].setItem(`shortlink.${name}`, value);
        } else {
          window[area].removeItem(`shortlink.${name}`);
        }
      } catch {
        fallback.set(name, value);
      }
    },
  };
}

export const preferences = storage('localStorage');
export const tabStorage = storage('sessionStorage');
