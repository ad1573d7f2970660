// The data that packing.py put in the page. Each part is unpacked when it is first wanted.

const ARRAY_TYPES = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float32: Float32Array, float64: Float64Array };
const unpacked = new Map();

const hasPart = (name) => byId(`part-${name}`) !== null;

/** A promise of the part's values, or of null if the page has no such part. */
function part(name) {
  if (!unpacked.has(name)) unpacked.set(name, hasPart(name) ? unpack(byId(`part-${name}`).textContent) : null);
  return unpacked.get(name);
}

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
}

async function unpack(text) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(fromBase64(text));
  writer.close();
  const bytes = new Uint8Array(await new Response(inflater.readable).arrayBuffer());
  let at = 4 + new DataView(bytes.buffer).getUint32(0, true);
  const { values, arrays } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)));
  for (const [name, type, length] of arrays) {
    values[name] = joinPlanes(bytes.subarray(at), ARRAY_TYPES[type], length);
    at += values[name].byteLength;
  }
  return values;
}

function joinPlanes(planes, Type, length) {
  const size = Type.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(size * length);
  for (let plane = 0, at = 0; plane < size; plane++) {
    for (let i = plane; i < bytes.length; i += size) bytes[i] = planes[at++];
  }
  return new Type(bytes.buffer);
}

/** Where each run starts, and where the last one ends. */
function offsetsOf(lengths) {
  const offsets = new Uint32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) offsets[i + 1] = offsets[i] + lengths[i];
  return offsets;
}

/** The rows that `sparse_rows` packed under `name`. */
class SparseRows {
  constructor(values, name) {
    this.offsets = offsetsOf(values[`${name}Lengths`]);
    this.gaps = values[`${name}Gaps`];
  }

  /** A map from each column of `row` to the position of its entry. */
  entries(row) {
    const entries = new Map();
    for (let at = this.offsets[row], column = 0; at < this.offsets[row + 1]; at++) entries.set((column += this.gaps[at]), at);
    return entries;
  }

  /** The column of every entry. */
  columns() {
    const { offsets } = this;
    const columns = Uint32Array.from(this.gaps);
    for (let row = 0; row + 1 < offsets.length; row++) {
      for (let at = offsets[row] + 1; at < offsets[row + 1]; at++) columns[at] += columns[at - 1];
    }
    return columns;
  }
}
