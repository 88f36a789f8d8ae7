<?php

declare(strict_types=1);

// Runs inside an attempt: what one more query's event and one log line cost, each beside its baseline.

use Illuminate\Database\Events\QueryExecuted;
use Illuminate\Events\Dispatcher;
use Illuminate\Log\Events\MessageLogged;
use Illuminate\Log\Logger;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Log;

$empty = new Dispatcher();
$empty->listen([QueryExecuted::class, MessageLogged::class], static function (object $event): void {});
$file = new Logger(Log::build(['driver' => 'single', 'path' => storage_path('logs/bench.log')])->getLogger());
$ours = app('events');
$query = static fn(int $n) => new QueryExecuted(
    ($n % 2) === 0 ? 'select * from "orders" where "id" = ? limit 1' : 'update "orders" set "state" = ? where "id" = ?',
    [$n],
    0.4,
    DB::connection(),
);
$queries = array_map($query, range(0, 1));
$lines = array_map(
    static fn(int $n) => new MessageLogged('info', "Imported row {$n} of 5000 for order 4711"),
    range(0, 1),
);
$ways = [
    'query' => static fn(int $n) => $ours->dispatch($queries[$n % 2]),
    'empty query listener' => static fn(int $n) => $empty->dispatch($queries[$n % 2]),
    'line' => static fn(int $n) => $ours->dispatch($lines[$n % 2]),
    'line to a file' => static fn(int $n) => $file->info($lines[$n % 2]->message),
];
$times = [];
foreach (range(1, 21) as $_) {
    foreach ($ways as $name => $way) {
        $started = hrtime(true);
        for ($n = 0; $n < 2000; $n++) {
            $way($n);
        }
        $times[$name][] = (hrtime(true) - $started) / 2e6;
    }
}
file_put_contents(
    storage_path('events.json'),
    json_encode(array_map(static fn($own) => collect($own)->median(), $times)),
);
