delete Navigator.prototype.gpu;
