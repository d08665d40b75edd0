() => {
  const faults = new Set();
  const SLACK = 1.5;
  const width = document.documentElement.clientWidth;
  const name = (node) => JSON.stringify(node.textContent.trim().slice(0, 40));
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const box of document.querySelectorAll(".scroll")) box.scrollLeft = 0;
  if (document.documentElement.scrollWidth > width) faults.add("the page scrolls sideways");

  // Every line of text, cut to the part that its scroll box shows.
  const lines = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; (node = walker.nextNode()); ) {
    if (!node.data.trim()) continue;
    const parent = node.parentElement;
    const scroller = parent.closest(".scroll");
    const scrolls = scroller && getComputedStyle(scroller).overflowX === "auto";
    const shown = scrolls ? scroller.getBoundingClientRect().right : Infinity;
    const holder = parent.closest("td, th, .card, .banner, .tiles > div, body").getBoundingClientRect();
    range.selectNodeContents(node);
    const rects = [...range.getClientRects()].filter((rect) => rect.width > SLACK);
    const hangs = getComputedStyle(parent).whiteSpace === "pre-wrap" ? 10 : 0; // a line's last space
    for (const { left, right, top, bottom, height } of rects) {
      if (left < holder.left - SLACK || right > holder.right + SLACK + hangs)
        faults.add(`${name(node)} spills out of its box`);
      if (right > shown + SLACK && node.data.trim().split(" ").length > 7 && !parent.closest("thead"))
        faults.add(`the sentence ${name(node)} is cut off`);
      const margin = height / 5; // a line's box is taller than its letters
      lines.push({ node, left, right: Math.min(right, shown), top: top + margin, bottom: bottom - margin });
    }
    if (rects.length > 3 && node.data.trim().split(" ").length > 7 && rects.every((rect) => rect.width < 105) && !parent.closest("th"))
      faults.add(`the sentence ${name(node)} is squeezed`);
    if (rects.length > 1 && /^--[a-z-]{1,20}$/.test(node.data) && parent.matches(".option"))
      faults.add(`the option ${name(node)} is broken`);
  }
  lines.sort((a, b) => a.top - b.top);
  lines.forEach((a, i) => {
    for (let j = i + 1, b; (b = lines[j]) && b.top < a.bottom; j++)
      if (a.node !== b.node && Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK)
        faults.add(`${name(a.node)} overlaps ${name(b.node)}`);
  });

  for (const table of document.querySelectorAll("table")) {
    const box = table.parentElement;
    if (!box.matches(".scroll[tabindex='0'][role=region][aria-label]")) {
      faults.add(`the table ${name(table)} has no scroll box that a keyboard can reach`);
      continue;
    }
    box.scrollLeft = box.scrollWidth;
    if (!box.scrollLeft) continue;
    const edges = box.getBoundingClientRect();
    for (const row of table.rows) {
      const label = row.cells[0].getBoundingClientRect();
      if (label.width && label.left < edges.left - SLACK) faults.add(`the label ${name(row.cells[0])} scrolls away`);
      if (label.width > 0.6 * edges.width) faults.add(`the label ${name(row.cells[0])} hides its row`);
    }
    box.scrollLeft = 0;
  }
  return [...faults];
}
