// Emscripten puts this before a test's own JavaScript, so that getenv() sees node's environment.
Module.preRun = () => Object.assign(ENV, process.env);
