// CommonJS, since only require() is lazy, synchronous and seen by bundlers.
exports.loadPrices = () => require("@pydantic/genai-prices");
