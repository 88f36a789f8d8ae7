<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Process;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

/** Ways of deploying and failing that could lose attempts without a word, or count them in the wrong place. */
final class NothingMissedTest extends TestCase
{
    public function testAWorkerCountsOnAfterItsReleaseFolderIsDeleted(): void
    {
        $current = $this->app();
        $old = $this->app(['DB_DATABASE' => "{$current->path}/database/database.sqlite", 'LOG_CHANNEL' => 'stderr']);
        Process::run(['rm', '-r', 'storage', 'vendor/queen-monitor/laravel'], $old->path)->succeeded();
        Process::run([
            'cp',
            '-r',
            Testbed::root() . '/laravel-bridge',
            'vendor/queen-monitor/laravel',
        ], $old->path)->succeeded();
        symlink("{$current->path}/storage", "{$old->path}/storage");
        foreach ([$current, $old] as $app) {
            $class = Jobs::write($app, 'Step', <<<'PHP'
                match ($this->with) { 'throws' => throw new RuntimeException(), 'dispatches' => self::dispatch(), default => null };
                PHP, 'function tags() { return array_map(fn ($n) => "tag:{$n}", range(1, 20)); }');
        }
        $current->run("{$class}::dispatch(); Artisan::call('queen:tags add tag:7')");
        $worker = $old->start('queue:work', '--sleep=0.1', '--quiet');
        $this->eventually(fn() => $this->assertSame([$class => ['processed' => 1]], $current->outcomes()));

        Process::run(['rm', '-r', $old->path])->succeeded();
        $current->run("{$class}::dispatch('throws'); {$class}::dispatch('dispatches')");

        $this->eventually(fn() => $this->assertSame(
            [$class => ['processed' => 3, 'failed' => 1]],
            $current->outcomes(),
        ), 30);
        $this->assertCount(4, $current->json('queen:tags', 'show', 'tag:7')['jobs']);
        $this->assertSame([$worker->pid], array_column($current->json('queen:workers')['workers'], 'pid'));
        $this->assertStringNotContainsString('Queen Monitor', $worker->stop()->text());
        $this->assertDirectoryDoesNotExist($old->path);
    }

    public function testTheFolderIsSettledAtBootWithItsLinksResolved(): void
    {
        $app = $this->app(['QUEEN_MONITOR_PATH' => 'link/monitor/']);
        symlink('not-yet/made', "{$app->path}/link");
        $folder = 'app(QueenMonitor\Servers\Store\StoreChoice::class)->folder()';
        $this->assertSame(realpath($app->path) . '/not-yet/made/monitor', $app->run("return {$folder}"));

        $app->env(['QUEEN_MONITOR_PATH' => null]);
        $this->assertSame(
            realpath($app->path) . '/storage/queen-monitor',
            $app->run("\$app->useStoragePath(storage_path('tenant-7')); return {$folder}"),
        );
    }

    #[TestWith(['--stop-when-empty'])]
    #[TestWith(['--once'])]
    public function testAJobThatTheDriverFailsWhileReservingItIsCountedOnce(string $mode): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Unreservable', '');
        $app->run(<<<PHP
            {$class}::dispatch();
            DB::unprepared("create trigger overflow before update on jobs begin select raise(abort, 'attempts is out of range'); end");
            PHP);

        $app->artisan('queue:work', $mode, '--sleep=0');

        $this->assertSame(1, $app->run('return DB::table("failed_jobs")->count()'));
        $this->assertSame([$class => ['failed' => 1]], $app->outcomes());
        [$group] = $app->json('queen:failures')['groups'];
        $this->assertStringContainsString('attempts is out of range', $group['message']);
    }
}
