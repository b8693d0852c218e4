// Runs in the meeting's page, given the table's selectors. It reads, and changes nothing.
(selectors) => {
  const TALLEST = 216;
  const all = (key, root = document) => [...root.querySelectorAll(selectors[key])];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });
  const words = (element) => element?.textContent.trim() ?? "";
  const canvas = document.createElement("canvas");
  const seen = new WeakSet();
  const seenIds = new Set();

  // What the platform itself says. A name or a chat line must not pass for a notice.
  function ownText(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const parts = [];
    while (walker.nextNode()) {
      const { parentElement, data } = walker.currentNode;
      if (shown(parentElement) && !parentElement.closest(selectors.users_text)) parts.push(data);
    }
    return parts.join(" ");
  }

  function picture(video) {
    if (video.readyState < video.HAVE_CURRENT_DATA) return null;
    const scale = Math.min(1, TALLEST / video.videoHeight);
    canvas.width = Math.round(video.videoWidth * scale);
    canvas.height = Math.round(video.videoHeight * scale);
    const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    context.imageSmoothingQuality = "medium";
    context.drawImage(video, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/jpeg", 0.92).split(",")[1];
  }

  function isNew(message) {
    const id = message.closest(selectors.chat_row)?.getAttribute(selectors.chat_id);
    const known = seen.has(message) || seenIds.has(id);
    seen.add(message);
    if (id) seenIds.add(id);
    return !known;
  }

  return {
    state(wasInside) {
      const inside = all("inside").length > 0;
      const roots = inside && wasInside ? all("dialog") : [document.body].filter(Boolean);
      return { inside, text: roots.map(ownText).join(" ") };
    },

    heads: () => words(all("head_count")[0]),

    // Elements are reused, so the id, the name and the picture are read in one go.
    tiles: (wanted) =>
      all("tile").map((tile) => {
        const id = tile.getAttribute(selectors.tile_id);
        const has = (key) => tile.matches(selectors[key]) || all(key, tile).length > 0;
        const video = [...tile.querySelectorAll("video")].find(shown);
        return {
          id,
          name: all("tile_name", tile).map(words).find(Boolean) ?? "",
          own: has("own_tile"),
          speaking: has("speaking"),
          hand: has("hand"),
          camera: Boolean(video),
          picture: video && wanted.includes(id) ? picture(video) : null,
        };
      }),

    chat: () =>
      all("chat_text")
        .filter((message) => words(message) && isNew(message))
        .map((message) => {
          const group = message.closest(selectors.chat_group);
          return [group ? words(all("chat_sender", group)[0]) : "", words(message)];
        }),
  };
}
