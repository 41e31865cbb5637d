import '../../index.js';
