// The compiled loops and their memory. svm/web/entries.py has the functions.
import { LAYOUT } from "./given.js";

const PAGE = 65536, STACK_TOP = 1 << 20, RECORD = STACK_TOP + 64, FIRST_FREE = RECORD + 1024;

export const padded = count => Math.ceil(count / LAYOUT.LANES) * LAYOUT.LANES;

export class Engine {
  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.memory = new WebAssembly.Memory({ initial: 32 });
    this.top = FIRST_FREE;
    const nothing = () => 0, unsigned = value => BigInt.asUintN(64, value);
    const env = {
      ...Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, nothing])),
      __linear_memory: this.memory,
      __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP),
      __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 16 }),
      // numba's arrays last until the call ends. It finds the data's address 24 bytes into the header.
      NRT_MemInfo_alloc_aligned: bytes => {
        const header = this.reserve(Number(bytes) / 8 + 8);
        new Uint32Array(this.memory.buffer, header, 8).set([1, 0, 0, 0, header + 64, 0, header + 64, 0]);
        return header;
      },
      // The loops reshape only arrays that lie in one piece.
      numba_attempt_nocopy_reshape: (_rank, _shape, _strides, rank, shapeAt, stridesAt, itemSize) => {
        const [shape, strides] = [shapeAt, stridesAt].map(at => new BigInt64Array(this.memory.buffer, at, Number(rank)));
        for (let at = strides.length - 1; at >= 0; at--) strides[at] = at === strides.length - 1 ? itemSize : strides[at + 1] * shape[at + 1];
        return 1;
      },
      __multi3: (at, low, high, otherLow, otherHigh) => {
        const product = (unsigned(low) | (high << 64n)) * (unsigned(otherLow) | (otherHigh << 64n));
        new BigUint64Array(this.memory.buffer, at, 2).set([unsigned(product), unsigned(product >> 64n)]);
      },
    };
    this.functions = /** @type {any} */ (new WebAssembly.Instance(module, { env }).exports);
  }

  /** Returns the address of room for so many float64 values. */
  reserve(count) {
    const at = this.top;
    this.top += Math.ceil(count / 8) * 64;
    const lacking = this.top - this.memory.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / PAGE) + 16);
    return at;
  }

  freeAll() {
    this.top = FIRST_FREE;
  }

  /** The view lasts only until memory is next reserved. */
  floats(at, count) {
    return new Float64Array(this.memory.buffer, at, count);
  }

  put(values) {
    const at = this.reserve(values.length);
    this.floats(at, values.length).set(values);
    return at;
  }

  putWholes(values) {
    const at = this.reserve(values.length);
    new BigInt64Array(this.memory.buffer, at, values.length).set(values.map(BigInt));
    return at;
  }

  /** Does the work, and frees what it reserved. */
  briefly(work) {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  call(name, fields) {
    this.floats(RECORD, LAYOUT.fields.length).set(LAYOUT.fields.map(field => fields[field] ?? 0));
    const status = this.briefly(() => this.functions[name](STACK_TOP, STACK_TOP + 8, BigInt(RECORD)));
    if (status > 0) throw new Error(`The engine failed in ${name}.`);
    return this.floats(STACK_TOP, 1)[0];
  }
}
