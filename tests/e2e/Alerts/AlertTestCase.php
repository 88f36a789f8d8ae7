<?php

declare(strict_types=1);

namespace Tests\Alerts;

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Result;
use Tests\Support\TestCase;

abstract class AlertTestCase extends TestCase
{
    protected const UNSERVED = 'No worker serves database:default';

    protected Receivers $receivers;

    protected function setUp(): void
    {
        $this->receivers = new Receivers();
    }

    /** An application that alerts the receivers, notes its events, and can be moved in time. */
    protected function alerting(array $env = [], string $listener = 'RecordWait'): App
    {
        return $this->app([...$this->receivers->env, ...$env])->write('routes/console.php', <<<PHP
            <?php
            Event::listen(Queen\\Laravel\\Events\\LongWaitDetected::class, App\\Alerts\\{$listener}::class);
            Event::listen('QueenMonitor\\Alerts\\Events\\*', function (string \$name) {
                file_put_contents(storage_path('events'), class_basename(\$name) . "\\n", FILE_APPEND);
            });
            getenv('MINUTES_ON') && Illuminate\\Support\\Carbon::setTestNow(now()->addMinutes((int) getenv('MINUTES_ON')));
            PHP);
    }

    protected function check(App $app, int $minutesOn = 0, int $exitCode = 0): Result
    {
        $app->processEnv['MINUTES_ON'] = $minutesOn;
        $run = $app->artisan('queen:check');
        unset($app->processEnv['MINUTES_ON']);
        $this->assertSame($exitCode, $run->exitCode, $run->text());

        return $run;
    }

    /** Pushes jobs that have already waited, by queue. */
    protected function backlog(App $app, array $seconds): void
    {
        $app->run('foreach (' . var_export($seconds, true) . ' as $queue => $seconds) {
            App\Failures\Mishap::dispatch()->onQueue($queue);
            DB::table("jobs")->where("queue", $queue)->update(["available_at" => time() - $seconds]);
        }');
    }

    /** Starts a worker, and waits until it is in a job that holds it. */
    protected function holdingWorker(App $app, string ...$options): Process
    {
        $worker = $app->start('queue:work', '--timeout=0', ...$options);
        $this->eventually(static fn() => is_file("{$app->path}/storage/holding"));

        return $worker;
    }

    /** On one line. */
    protected function lastMail(): string
    {
        return preg_replace('/\s+/', ' ', array_last($this->receivers->received('mail'))['text']);
    }

    protected function events(App $app): array
    {
        return array_filter(explode("\n", $app->read('storage/events')));
    }

    /** What the listener written for the official client was given. */
    protected function waits(App $app): array
    {
        return array_map(static fn($line) => json_decode(
            $line,
            true,
        ), array_filter(explode("\n", $app->read('storage/waits'))));
    }

    /** The judgement, whose verdict the exit code is checked against. */
    protected function judgement(App $app): array
    {
        $run = $app->artisan('queen:status', '--json');
        $judgement = json_decode($run->output(), true) ?? $this->fail($run->text());
        $this->assertSame(['healthy', 'attention', 'unknown'][$run->exitCode], $judgement['verdict']);

        return $judgement;
    }

    protected function openAlerts(App $app): array
    {
        return array_values(array_filter($this->judgement($app)['findings'], static fn($found) => $found['since']));
    }

    protected function assertTold(array $titles): void
    {
        $this->assertSame($titles, $this->receivers->titles('mail'));
        $this->assertSame($titles, $this->receivers->titles('slack'));
    }

    protected function failOne(App $app, string $job): void
    {
        $app->run("Queue::push({$job})");
        $app->work();
    }
}
