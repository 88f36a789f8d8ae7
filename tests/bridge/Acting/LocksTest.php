<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Tests\Acting\ActingTestCase;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;

final class LocksTest extends ActingTestCase
{
    use InOneProcess;

    public function testAllThatAreLeftGoInOneStepAndAnUnsureOneOnlyAtAStatedRisk(): void
    {
        $app = $this->app(['CACHE_STORE' => 'database']);
        self::with($app, 'foreach (range(1, 110) as $number) Single::dispatch($number, null)');
        $app->artisan('queue:clear')->succeeded();
        self::with($app, <<<'PHP'
            Single::dispatch(200, null);
            foreach ([300, 301] as $number) Cache::lock("laravel_unique_job:App\\Acting\\Single:{$number}")->get()
            PHP);
        $held = static fn(): int => $app->run('return DB::table("cache_locks")->count()');

        $dry = $app->json('queen:locks', '--release=left', '--dry-run');
        $ids = array_column($dry['locks'], 'id', 'name');
        $this->assertSame([110, 0, 113], [count($dry['selected']), $dry['released'], $held()]);
        $this->assertSays(self::answer($app, 'queen:locks', '--release=left')['error'], 'Release 110 locks', '--force');
        $this->assertSays(self::answer($app, 'queen:locks', '--release=', '--force')['error'], 'Name the locks');

        // What was previewed is no longer so for one lock, which has a new owner, and another has since been left.
        $visitor = new Visitor($app->serve());
        $visitor->get($visitor->get('/queen/locks')->attribute('#release-left', 'href'));
        $this->assertCount(110, $visitor->texts('#confirm tbody tr'));
        self::with($app, <<<'PHP'
            Cache::lock('laravel_unique_job:App\Acting\Single:1')->forceRelease();
            Single::dispatch(1, null);
            Single::dispatch(201, null)->onQueue('other')
            PHP);
        $app->artisan('queue:clear', '--queue=other')->succeeded();
        $this->assertCount(110, $app->json('queen:locks', '--release=left', '--dry-run')['selected']);
        $flash = $visitor->submit('#release')->text('#flash');
        $this->assertSays($flash, 'Released 109 locks of App\Acting\Single.', '1 lock not released');
        $this->assertSame([1, 4], [$app->json('queen:locks', '--release=left', '--force')['released'], $held()]);

        $risk = 'the job runs twice';
        $this->assertSays(self::answer($app, 'queen:locks', "--release={$ids[300]}")['error'], $risk);
        $this->assertSays(self::answer($app, 'queen:locks', "--release={$ids[300]}", '--force')['error'], $risk);
        $forced = self::answer($app, 'queen:locks', "--release={$ids[300]},{$ids[200]}", '--force', '--accept-risk');
        $this->assertSame([1, [$ids[200]]], [$forced['released'], array_column($forced['not_released'], 'id')]);
        $visitor->get($visitor->get('/queen/locks')->attribute("#lock-{$ids[301]} a.button", 'href'));
        $this->assertSays($visitor->text('#confirm'), $risk);
        $this->assertSays($visitor->submit('#release')->text('#flash'), 'Released a unique lock', 'may be in use');
        $this->assertSame([[1 => 'in_use', 200 => 'in_use'], [1, 1, 1, 109]], [
            array_column($app->json('queen:locks')['locks'], 'state', 'name'),
            array_column($app->json('queen:audit')['actions'], 'done'),
        ]);
    }

    public function testACacheThatCannotListItsLocksSaysSo(): void
    {
        $this->assertSays(
            $this->app(['CACHE_STORE' => 'file'])->artisan('queen:locks')->text(),
            'cache driver [file] cannot be listed',
        );
    }
}
