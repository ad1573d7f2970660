// The user's edits. The browser keeps them until they are downloaded, as the file that topics/edits.py reads.

class Edits {
  constructor({ identity, edition, topics }) {
    const given = (list) => Object.fromEntries(list.filter((one) => one.given).map((one) => [one.z, one.given]));
    this.first = { topics: identity, names: given(topics), subtopic_names: given(topics.flatMap((one) => one.subtopics)), merge: [], split: {}, drop: [] };
    this.key = `edits:${edition}`;
    this.state = JSON.parse(settings.get(this.key) ?? JSON.stringify(this.first));
  }

  change(action) {
    action(this.state);
    const text = JSON.stringify(this.state);
    settings.set(this.key, text);
    if (settings.get(this.key) !== text) warn("This browser is not keeping the edits. Download them before you close the page.");
    dispatchEvent(new Event("edited"));
  }

  count() {
    const { state, first } = this;
    const renamed = ["names", "subtopic_names"].flatMap((kind) => Object.entries(state[kind]).filter(([z, name]) => name !== (first[kind][z] ?? "")));
    return renamed.length + state.merge.length + Object.keys(state.split).length + state.drop.length;
  }

  /** The topics that are merged with `z`, and itself, rising. The first stands for them all. */
  groupOf(z) {
    return this.state.merge.find((group) => group.includes(z)) ?? [z];
  }

  /** Take back whatever merges, splits or drops these topics. */
  undo(numbers) {
    this.change((state) => {
      state.merge = state.merge.filter((group) => !numbers.includes(group[0]));
      state.drop = state.drop.filter((z) => !numbers.includes(z));
      for (const z of numbers) delete state.split[z];
    });
  }

  /** Undo the edits of these topics, and return them with those that they were merged with. */
  freed(numbers) {
    const all = numbers.flatMap((z) => this.groupOf(z)).sort((a, b) => a - b);
    this.undo(all);
    return all;
  }

  merge(numbers) {
    const all = this.freed(numbers);
    this.change((state) => state.merge.push(all));
  }

  drop(numbers) {
    const all = this.freed(numbers);
    this.change((state) => state.drop.push(...all));
  }

  split(numbers, parts) {
    this.change((state) => {
      state.drop = state.drop.filter((z) => !numbers.includes(z));
      for (const z of numbers) state.split[z] = parts;
    });
  }

  download() {
    const lines = Object.entries(this.state).map(([kind, value]) => `  "${kind}": ${JSON.stringify(value)}`);
    const file = new Blob([`{\n${lines.join(",\n")}\n}\n`], { type: "application/json" });
    html("a", { href: URL.createObjectURL(file), download: "edits.json" }).click();
  }
}

/** The buttons that merge, split and drop the ticked topics, and the list of what they have done. */
class EditBar {
  constructor(topics, redraw) {
    Object.assign(this, { topics, redraw, ticked: new Set() });
    const { edits, data } = topics;
    const act = (action) => () => {
      action([...this.ticked]);
      this.ticked.clear();
      redraw();
    };
    fill(byId("parts"), [2, 3, 4, 5, "auto"].map((n) => html("option", { value: n }, n === "auto" ? "as the texts suggest" : `in ${n}`)));
    byId("merge").onclick = act((numbers) => edits.merge(numbers));
    byId("split").onclick = act((numbers) => edits.split(numbers, Number(byId("parts").value) || "auto"));
    byId("drop").onclick = act((numbers) => edits.drop(numbers));
    if (!data.can_split) byId("split").title = "These topics were saved without their documents' words. Fit them again to split them.";
    fill(byId("edit-help").lastChild, data.command);
    addEventListener("edited", () => this.update());
  }

  checkbox({ z }) {
    const onchange = ({ target }) => {
      this.ticked[target.checked ? "add" : "delete"](z);
      this.update();
    };
    return html("input", { type: "checkbox", "aria-label": `Select topic ${z}`, checked: this.ticked.has(z) ? "" : null, onchange });
  }

  update() {
    const { edits, all, data } = this.topics;
    const { merge, split, drop } = edits.state;
    const n = this.ticked.size;
    const gone = new Set([...drop, ...[...this.ticked].flatMap((z) => edits.groupOf(z))]);
    fill(byId("ticked"), n ? `${plural(n, "topic")} selected` : "Type over a name to change it. Tick topics to merge, split or drop them.");
    byId("merge").disabled = n < 2;
    byId("split").disabled = byId("parts").disabled = n < 1 || !data.can_split;
    byId("drop").disabled = n < 1 || gone.size === all.length;
    const item = (verb, numbers, undo) => {
      const names = numbers.map((z, i) => [i > 0 && " + ", html("bdi", {}, this.topics.nameOf(all[z]))]);
      return html("li", {}, `${verb} `, names, html("button", { onclick: () => (undo(), this.redraw()) }, "Undo"));
    };
    fill(
      byId("pending"),
      merge.map((group) => item("Merge", group, () => edits.undo(group))),
      Object.keys(split).map((z) => item("Split", [z], () => edits.change((state) => delete state.split[z]))),
      drop.map((z) => item("Drop", [z], () => edits.undo([z]))),
    );
    byId("edit-help").hidden = !edits.count();
  }
}
