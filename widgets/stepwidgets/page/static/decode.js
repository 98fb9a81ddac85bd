// These functions turn the state that encode.py sends back into a picture with typed arrays.

/** @import { Picture, State } from "./types.js" */

/**
 * @param {Pick<State, "picture" | "buffer">} state
 * @returns {Picture}
 */
export function decode({ picture, buffer }) {
  // A host delivers an ArrayBuffer or a view of one. A view is copied, because it may not be aligned.
  const bytes = ArrayBuffer.isView(buffer) ? buffer.buffer.slice(buffer.byteOffset, buffer.byteOffset + buffer.byteLength) : buffer;
  const revive = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(revive);
    if ("offset" in value && "shape" in value) {
      const length = value.shape.reduce((a, b) => a * b, 1);
      const array = new (value.double ? Float64Array : Float32Array)(bytes, value.offset, length);
      return Object.assign(array, { shape: value.shape });
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revive(item)]));
  };
  return revive(picture);
}

/** Read a message that `pack` in encode.py has written. */
export function unpack(bytes) {
  const end = bytes.indexOf(10);
  const buffer = new DataView(bytes.buffer, bytes.byteOffset + end + 1, bytes.length - end - 1);
  return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), buffer };
}
