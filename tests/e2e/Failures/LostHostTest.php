<?php

declare(strict_types=1);

namespace Tests\Failures;

use Tests\Dashboard\Visitor;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\TestCase;

final class LostHostTest extends TestCase
{
    /** It waits for a real heartbeat to run out, which takes 35 seconds. */
    public function testAJobWhoseHostAndDiskAreGoneIsShownAsLost(): void
    {
        $store = Services::storeEnv('redis');
        [$host, $reader] = [$this->app([...$store, 'QUEEN_MONITOR_HOSTNAME' => 'pod-7']), $this->app($store)];
        $host->run('App\Failures\Mishap::dispatch("hold")');
        $worker = $host->start('queue:work');
        $job = $this->eventually(static fn() => $reader->json('queen:workers')['workers'][0]['job'] ?? false);

        $worker->kill();
        Process::run(['rm', '-r', $host->path])->succeeded();

        $group = $this->eventually(static function () use ($reader) {
            sleep(2);

            return $reader->json('queen:failures')['groups'][0] ?? false;
        });
        $this->assertSame(['lost', 1, 'pod-7'], [$group['cause'], $group['count'], $group['samples'][0]['host']]);
        $visitor = new Visitor($reader->serve());
        foreach ([
            $reader->artisan('queen:failures')->output(),
            $visitor->get('/queen/failures')->text('#groups'),
        ] as $text) {
            $this->assertMatchesRegularExpression(
                '/lost with its host( \(known\))?\s+Its host stopped reporting/i',
                $text,
            );
        }
        foreach ([
            $reader->artisan('queen:failures', "--job={$job['job_id']}")->output(),
            $visitor->get("/queen/failures/job?id={$job['job_id']}")->text('#attempts'),
        ] as $text) {
            $this->assertStringContainsStringIgnoringCase('lost with its host', $text);
            $this->assertStringNotContainsStringIgnoringCase('running', $text);
        }
    }
}
