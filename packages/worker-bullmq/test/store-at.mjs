import { postgresStore } from "../../store-postgres/dist/index.js";
import { redisStore } from "../../store-redis/dist/index.js";

export const storeAt = (url) => (url.startsWith("postgres") ? postgresStore({ url }) : redisStore({ url }));
