<?php

declare(strict_types=1);

// What the package's payload hooks add to a dispatch: the time stamp and the tags.

use Tests\Support\App;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

$app = new App(Services::redisQueueEnv());

echo
    "Dispatching a job with 2 models, against the same application without the package's hooks (target: 1.06x up to the send)\n"
;
foreach ($app->run("return (require '" . __DIR__ . "/dispatch/times.php')(201)") as $what => $times) {
    $ratio = static fn(string $kind) => collect($times[$kind])->map(
        static fn($time, $round) => $time / $times['plain'][$round],
    )->median();
    printf(
        "  %-15s %.2fx of %.0f us; two hooks that give constants %.2fx, and two bare ones %.2fx\n",
        $what,
        $ratio('monitored'),
        collect($times['plain'])->median(),
        $ratio('constant'),
        $ratio('bare'),
    );
}
