<?php

declare(strict_types=1);

namespace Tests\Counting;

use Tests\Support\App;
use Tests\Support\TestCase;

/** Real workers, ended in every way that they can be. */
final class StopsTest extends TestCase
{
    public function testEachStopHasItsTrueReason(): void
    {
        $app = $this->app();
        // By the queue's name: the job's code, the worker's options, and whether the job is to blame.
        $ways = [
            'memory' => ['$GLOBALS["kept"] = str_repeat("x", 80 << 20);', ['--memory=64'], true],
            'max_jobs' => ['', ['--max-jobs=1'], false],
            'max_time' => ['sleep(2);', ['--max-time=1'], false],
            'restart_signal' => ['\Artisan::call("queue:restart");', [], false],
            'timed_out' => ['sleep(30);', ['--timeout=1'], true],
            'lost_connection' => ['throw new \PDOException("MySQL server has gone away");', [], false],
            'killed' => ['posix_kill(getmypid(), SIGKILL);', [], true],
            'fatal_error' => [Jobs::RUNS_OUT_OF_MEMORY, [], true],
            'exited' => ['exit(3);', [], true],
            'interrupted' => ['posix_kill(getmypid(), SIGTERM);', [], false],
            'empty' => ['', ['--stop-when-empty'], false],
        ];
        [$expected, $pushes] = [[], []];
        foreach ($ways as $way => [$code, , $isToBlame]) {
            $class = Jobs::write($app, ucfirst($way) . 'Job', $code);
            $pushes[] = "Queue::pushOn('{$way}', new {$class})";
            $expected[$way] = [$way, $isToBlame ? $class : null];
        }
        $app->run(implode(';', $pushes));

        foreach ($ways as $way => [, $options]) {
            $app->artisan('queue:work', "--queue={$way}", '--sleep=0', ...$options);
        }
        $app->artisan('queue:work', '--once', '--sleep=0', '--queue=once')->succeeded();

        $this->assertEquals($expected, $this->stopsByQueue($app));
        $table = $app->artisan('queen:workers')->output();
        $this->assertMatchesRegularExpression('/ ago +\| A job timed out +\| App\\\\Jobs\\\\Timed_outJob /', $table);
        $this->assertStringContainsString('--json lists all 11 of the last week', $table);
    }

    public function testMemoryThatARunningJobHoldsIsShown(): void
    {
        $app = $this->app();
        $class = Jobs::write(
            $app,
            'Large',
            'ini_set("memory_limit", "1G"); $all = str_repeat("x", 300 << 20); $this->note("held"); sleep(600);',
        );
        $app->run("Queue::push(new {$class})");
        $app->start('queue:work', '--timeout=0');
        $this->eventually(static fn() => $app->read('storage/notes') !== '');

        [$worker] = $app->json('queen:workers')['workers'];

        $this->assertLessThan(100 << 20, $worker['memory_bytes']);
        $this->assertGreaterThan(300 << 20, $worker['resident_bytes']);
    }

    private function stopsByQueue(App $app): array
    {
        return collect($app->json('queen:workers')['stops'])
            ->mapWithKeys(static fn($stop) => [$stop['queues'][0] => [$stop['reason'], $stop['job_class']]])->all();
    }
}
