<?php

declare(strict_types=1);

namespace Tests\Failures;

final class JobLogTest extends JobLogTestCase
{
    public function testEachAttemptHasOneLineAtItsStartAndOneAtItsEnd(): void
    {
        $app = $this->logging('jobs');
        $app->run('foreach (["succeed", "throw", "memory", "hold"] as $how) App\Failures\Mishap::dispatch($how)');
        $app->work();
        $app->work('--timeout=1', '--tries=2');

        $lines = array_map(
            static fn($line) => json_decode($line, true),
            explode("\n", trim($app->read('storage/jobs.log'))),
        );

        $this->assertSame(
            [
                'job.started INFO',
                'job.ended INFO processed',
                'job.started INFO',
                'job.ended ERROR failed',
                'job.started INFO',
                'job.ended ERROR crashed',
                'job.started INFO',
                'job.ended WARNING timed_out',
            ],
            array_map(static fn($line) => trim(
                "{$line['message']} {$line['level_name']} " . ($line['context']['outcome'] ?? ''),
            ), $lines),
        );
        [$start, $end] = array_column($lines, 'context');
        $this->assertSame(['uuid', 'class', 'connection', 'queue', 'attempt', 'tags', 'wait_ms'], array_keys($start));
        $this->assertSame(
            ['App\Failures\Mishap', 'database', 'default', 1, ['customer:42']],
            array_values(array_slice($start, 1, 5)),
        );
        $this->assertIsInt($start['wait_ms']);
        $this->assertSame($start, array_slice($end, 0, 7));
        $this->assertGreaterThan(900, $lines[7]['context']['runtime_ms']);
        $this->assertStringNotContainsString('card 4242', $app->read('storage/jobs.log'));
    }
}
