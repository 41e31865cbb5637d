# Mclust with its defaults: fourteen models, and 1 to 9 components. It needs mclust and jsonlite.
suppressMessages(library(mclust))

for (job in jsonlite::read_json(commandArgs(TRUE)[1])$jobs) {
  values <- readBin(job$file, "double", n = job$rows * job$columns, size = job$bytes)
  x <- matrix(values, ncol = job$columns, byrow = TRUE)
  set.seed(1)
  seconds <- system.time(fit <- Mclust(x, verbose = FALSE))[["elapsed"]]
  result <- list(work = job$work, on = paste("mclust", packageVersion("mclust")), ms = 1000 * seconds,
                 covarianceType = fit$modelName, nComponents = fit$G, bic = -fit$bic)
  cat(jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA), "\n", sep = "")
}
