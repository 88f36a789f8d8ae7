<?php

declare(strict_types=1);

// What the package's payload hooks add to a dispatch: the time stamp and the tags.

use Tests\Support\App;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

$app = new App(Services::redisQueueEnv());

echo "Dispatching a job with 2 models, against the same application without the package's hooks\n";
foreach ($app->run("return (require '" . __DIR__ . "/dispatch/times.php')(201)") as $what => $times) {
    [$monitored, $plain] = [collect($times['monitored'])->median(), collect($times['plain'])->median()];
    printf("  %-15s %6.1f us against %6.1f us: %.2fx\n", $what, $monitored, $plain, $monitored / $plain);
}
