/** The data takes tens of milliseconds to load, which a program that wants no prices should not pay. */
export function loadPrices(): typeof import("@pydantic/genai-prices", { with: { "resolution-mode": "import" }});
