# Prints twenty real tables as JSON. All but wine come with R, MASS or mclust, under their own licences.
suppressMessages(library(mclust))

tables <- list(
  iris = iris[, 1:4], faithful = faithful, banknote = banknote[, -1], diabetes = diabetes[, -1],
  thyroid = thyroid[, -1], crabs = MASS::crabs[, 4:8], quakes = quakes[, 1:4], swiss = swiss,
  wine = read.csv("test/fixtures/cases/data/wine.csv"), GvHD.control = GvHD.control,
  geyser = MASS::geyser, USArrests = USArrests, Pima.te = MASS::Pima.te[, 2:7], wdbc = wdbc[, 3:12],
  cats = MASS::cats[, 2:3], airquality = na.omit(airquality[, 1:4]), LifeCycleSavings = LifeCycleSavings,
  Seatbelts = Seatbelts[, 2:6], fgl = MASS::fgl[, c(1, 2, 4, 5, 7)],
  EuStockMarkets = 100 * diff(log(EuStockMarkets))
)
cat(jsonlite::toJSON(lapply(tables, function(x) unname(as.matrix(as.data.frame(x)))), digits = NA))
