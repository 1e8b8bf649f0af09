// Bytes as text, and back.

/** @param {Blob} blob @returns {Promise<string>} */
export function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/** @param {string} text */
export const fromBase64 = (text) => new Blob([Uint8Array.from(atob(text), (each) => each.charCodeAt(0))]);
