#!/usr/bin/env node
// In the workspace, pnpm links the command before there is a dist/ to link to.
import "./dist/bin.js";
