<?php

declare(strict_types=1);

namespace Tests\Doctor;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\TestCase;

abstract class DoctorTestCase extends TestCase
{
    protected const SCHEDULE = '<?php Schedule::command("queen:check-waits")->everyMinute();';

    protected const SOUND_WORKER = ['--timeout=60', '--max-time=3600'];

    /** All that is not "ok", by id. The exit code is checked against it. */
    protected function faults(App $app): array
    {
        $run = $app->artisan('queen:doctor', '--json');
        $report = json_decode($run->output(), true) ?? $this->fail($run->text());
        $hasError = in_array('error', array_column($report['findings'], 'level'), true);
        $this->assertSame([(int) $hasError, !$hasError], [$run->exitCode, $report['ok']]);

        return array_column(
            array_filter($report['findings'], static fn($finding) => $finding['level'] !== 'ok'),
            null,
            'id',
        );
    }

    protected function assertFinding(array $faults, string $id, string $level, string $evidence): void
    {
        $this->assertArrayHasKey($id, $faults, json_encode($faults));
        $this->assertSame($level, $faults[$id]['level']);
        $this->assertStringContainsString($evidence, $faults[$id]['evidence']);
        $this->assertNotSame('', $faults[$id]['cure']);
    }

    /** Starts a worker, and waits until it has reported. */
    protected function worker(App $app, string ...$options): Process
    {
        $worker = $app->start('queue:work', ...$options);
        $pids = 'return array_column(app(QueenMonitor\Native\Reports::class)->workers()->workers, "pid")';
        $this->eventually(static fn() => in_array($worker->pid, $app->run($pids), true));

        return $worker;
    }
}
