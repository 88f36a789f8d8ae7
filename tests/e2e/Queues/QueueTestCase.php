<?php

declare(strict_types=1);

namespace Tests\Queues;

use Tests\Support\App;
use Tests\Support\TestCase;

abstract class QueueTestCase extends TestCase
{
    /** Any fixed time will do: Laravel's drivers and the probes all read Laravel's clock. */
    protected const START = 1_800_000_000;

    /**
     * Runs statements with the clock stopped at START. `$at($seconds)` moves it on from there, and `$look($queue)`
     * gives pending, delayed, running and the oldest wait.
     */
    protected function scenario(App $app, string $code): mixed
    {
        return $app->run(
            '
            $at = fn ($seconds) => Illuminate\Support\Carbon::setTestNow(Illuminate\Support\Carbon::createFromTimestamp('
            . self::START
            . ' + $seconds));
            $reports = app(QueenMonitor\Native\Reports::class);
            $facts = fn (...$also) => json_decode(json_encode(app(QueenMonitor\Sources\Queues\QueueReport::class)->gather($reports, $also)), true);
            $rows = fn (...$also) => $facts(...$also)["queues"];
            $look = function ($queue = "default") use ($rows) {
                $row = collect($rows())->firstWhere("queue", $queue);

                return $row["error"] ?? [$row["pending"], $row["delayed"], $row["running"], $row["oldest_wait_seconds"]];
            };
            $job = new App\Queues\Chore;
            $at(0);'
            . $code,
        );
    }

    /** The rows of `queen:queues` by `connection:queue`. */
    protected function queues(App $app): array
    {
        $rows = $app->json('queen:queues')['queues'];

        return array_combine(array_map(static fn($row) => "{$row['connection']}:{$row['queue']}", $rows), $rows);
    }
}
