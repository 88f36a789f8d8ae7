<?php

declare(strict_types=1);

// What the package's payload hook adds to a dispatch: the time stamp and the tags.

use Tests\Support\App;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

$app = new App(Services::redisQueueEnv());

echo
    "Dispatching a job with 2 models, against the same application without the package's hook (target: 1.07x up to the send)\n"
;
foreach ($app->run("return (require '" . __DIR__ . "/dispatch/times.php')(201)") as $what => $times) {
    $ratio = static fn(string $kind) => collect($times[$kind])->map(
        static fn($time, $round) => $time / $times['plain'][$round],
    )->median();
    printf(
        "  %-15s %.2fx of %.0f us; a hook that gives constants %.2fx\n",
        $what,
        $ratio('monitored'),
        collect($times['plain'])->median(),
        $ratio('constant'),
    );
}
