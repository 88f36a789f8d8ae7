<?php

declare(strict_types=1);

// Works and reports through the native functions alone, because Laravel 13 does not run on PHP 8.2.
// As a command: count.php FOLDER JOBS. As a page: ?folder=FOLDER&jobs=JOBS.

require __DIR__ . '/../../../phpt/attempts.inc';

[$folder, $jobs] = PHP_SAPI === 'cli' ? [$argv[1], (int) $argv[2]] : [$_GET['folder'], (int) $_GET['jobs']];

queen_monitor_configure(json_encode([
    'interface' => QUEEN_MONITOR_INTERFACE,
    'application' => 'installation',
    'folder' => $folder,
    'store' => ['driver' => 'sqlite', 'path' => "{$folder}/store.sqlite"],
]));

// The worker is left running: the end of the request must stop it.
for ($job = 1; $job <= $jobs; $job++) {
    $payload = json_encode([
        'uuid' => "job-{$job}",
        'displayName' => 'Invoice',
        'data' => ['commandName' => 'Invoice'],
    ]);
    endJob(beginJob(new PlainJob($payload, 'default', 'database')));
}

if ($jobs === 0) {
    queen_monitor_ask('{"ask":"refresh"}');
    [$kind, $report] = queen_monitor_ask('{"ask":"jobs","window":"1h"}');
    echo
        $kind === 'ok'
            ? json_encode(array_column(json_decode($report, true)['classes'], 'processed', 'class'))
            : $report
    ;
}
