// Every word that can be seen whole in the viewport, with its box, and all the text of the document.
() => {
  const words = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const cased = {
    uppercase: (text) => text.toUpperCase(),
    lowercase: (text) => text.toLowerCase(),
    capitalize: (text) => text[0].toUpperCase() + text.slice(1),
  };
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const transform = cased[getComputedStyle(parent).textTransform] ?? ((text) => text);
    for (const found of node.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, found.index);
      range.setEnd(node, found.index + found[0].length);
      const box = range.getBoundingClientRect();
      const onTop = ([x, y]) => parent.contains(document.elementFromPoint(x, y));
      const corners = [
        [box.left + 1, box.top + box.height / 4],
        [box.right - 1, box.bottom - box.height / 4],
      ];
      const seen = range.getClientRects().length === 1 && box.height > 4 && corners.every(onTop);
      const last = words.at(-1);
      // A word may go on in the next element, as in "<b>un</b>saved".
      if (last && !found.index && Math.abs(box.left - last.right) < 1 && Math.abs(box.top - last.top) < 6) {
        Object.assign(last, { text: last.text + transform(found[0]), right: box.right, seen: seen && last.seen });
      } else {
        const { left, top, right, bottom } = box;
        words.push({ text: transform(found[0]), left, top, right, bottom, seen });
      }
    }
  }
  const fields = [...document.querySelectorAll("input, textarea")].map((each) => `${each.value} ${each.placeholder}`);
  return {
    labels: words
      .filter((word) => word.seen)
      .map((word) => [word.text, [word.left, word.top, word.right - word.left, word.bottom - word.top].map(Math.round)]),
    everything: [document.body.textContent, ...fields].join(" "),
  };
};
