// The map: a circle for each topic, where topic_map.py put it, and moved as little as keeps the labels apart.

const LABEL_CHARACTERS = 24;
const [CHARACTER_WIDTH, LINE_HEIGHT, ROOM_FOR_A_LABEL] = [6.2, 13, 11000]; // pixels, and square pixels

const clipped = (text) => ([...text].length > LABEL_CHARACTERS ? `${[...text].slice(0, LABEL_CHARACTERS - 1).join("")}…` : text);

/** Push boxes apart along the side on which they overlap least, and keep them in the picture. */
function separate(boxes, width, height) {
  for (let round = 0, moved = true; moved && round < Math.min(300, 3e7 / boxes.length ** 2); round++) {
    moved = false;
    boxes.forEach((a, i) => {
      for (let j = 0; j < i; j++) {
        const b = boxes[j];
        const [across, down] = [(a.w + b.w) / 2 - Math.abs(a.x - b.x), (a.h + b.h) / 2 - Math.abs(a.y - b.y)];
        if (across < 0.5 || down < 0.5) continue;
        const [axis, overlap] = across < down ? ["x", across] : ["y", down];
        const push = (a[axis] < b[axis] ? -0.55 : 0.55) * overlap;
        [a[axis], b[axis], moved] = [a[axis] + push, b[axis] - push, true];
      }
    });
    for (const box of boxes) {
      box.x = Math.max(box.w / 2, Math.min(width - box.w / 2, box.x));
      box.y = Math.max(box.h / 2, Math.min(height - box.h / 2, box.y));
    }
  }
}

function drawMap(topics, chosen) {
  const { width, height } = byId("map").getBoundingClientRect();
  const labelled = new Set(topics.bySize.slice(0, (width * height) / ROOM_FOR_A_LABEL));
  const linesOf = (topic) => [clipped(topics.nameOf(topic))];
  const margin = Math.min(width, height) * (0.08 + 0.4 / topics.all.length);
  const boxes = topics.all.map((topic) => {
    const r = Math.max(4, Math.sqrt((0.11 * topic.share * width * height) / Math.PI));
    const lines = labelled.has(topic) ? linesOf(topic) : [];
    const [w, h] = [Math.max(2 * r, ...lines.map((line) => line.length * CHARACTER_WIDTH)) + 6, 2 * r + lines.length * LINE_HEIGHT + 6];
    return { r, w, h, x: margin + topic.place[0] * (width - 2 * margin), y: margin + topic.place[1] * (height - 2 * margin) };
  });
  separate(boxes, width, height);
  for (const box of boxes) box.y += box.r + 3 - box.h / 2;

  const node = (topic) => {
    const { x, y, r } = boxes[topic.z];
    return svg(
      "a",
      { href: topics.address(topic), class: `colour${topic.colour}${topic === chosen ? " chosen" : ""}` },
      svg("title", {}, `${topics.nameOf(topic)}: ${asPercent(topic.share)}`),
      svg("circle", { cx: x, cy: y, r }),
      r > 3 + 3.5 * String(topic.z).length && svg("text", { class: "inside", x, y: y + 4 }, String(topic.z)),
      (labelled.has(topic) || topic === chosen) && linesOf(topic).map((line, i) => svg("text", { class: "label", x, y: y + r + (i + 1) * LINE_HEIGHT }, line)),
    );
  };
  const from = boxes[chosen.z];
  const ties = chosen.related.map((z) => svg("line", { x1: from.x, y1: from.y, x2: boxes[z].x, y2: boxes[z].y }));
  const order = topics.all.filter((topic) => topic !== chosen).sort((a, b) => labelled.has(a) - labelled.has(b));
  fill(byId("map"), ties, [...order, chosen].map(node));
}
