<?php

declare(strict_types=1);

namespace Tests\Upgrade;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Build;
use Tests\Support\Process;

/** Hosts of the last release beside new ones. Both store the same format. */
#[Group('release')]
final class RollingUpgradeTest extends UpgradeTestCase
{
    #[TestWith(['sqlite', true])]
    #[TestWith(['redis', false])]
    #[TestWith(['queen', false])]
    #[TestWith(['postgres', true])]
    #[TestWith(['postgres', false])]
    public function testNothingIsHiddenOrCountedTwice(string $store, bool $onOneHost): void
    {
        [$old, $new] = $this->deployments($store, $onOneHost, release: Build::Last);
        $new->env(['APP_KEY' => $old->run('return config("app.key")')]);
        $tagged = 'App\Dashboard\Ship::dispatch(["user:ada@example.com"])';
        $old->run($tagged);
        $this->dispatch($old, ['succeed' => 10, 'throw' => 2]);
        $old->work()->succeeded();
        $old->json('queen:retry', '--all', '--force');
        $old->work()->succeeded();
        $this->assertSame(15, $this->assertNoCounterFell($old));
        $this->assertSame(15, $this->assertNoCounterFell($new));

        $start = static fn(App $app, string $own): Process => $app->start(
            'queue:work',
            "--queue={$own},default",
            '--sleep=0.1',
        );
        $workers = [$start($old, 'old'), $start($new, 'new')];
        $new->run("{$tagged}->onQueue('new')");
        foreach (['old' => $old, 'new' => $new] as $queue => $app) {
            $this->dispatch($app, ['succeed' => 20, 'throw' => 2], $queue);
            $this->dispatch($app, ['succeed' => 100]);
            array_map(static fn(Process $reader) => $reader->wait()->succeeded(), [
                $old->start('queen:jobs'),
                $new->start('queen:jobs'),
            ]);
            $this->assertNoCounterFell($new);
        }
        $this->eventually(static fn() => $new->run('return DB::table("jobs")->count()') === 0);
        array_map(static fn(Process $worker) => $worker->stop(), $workers);

        $counted = ['App\Dashboard\Ship' => ['processed' => 2], self::JOB => ['processed' => 250, 'failed' => 8]];
        $this->assertSame([$counted, $counted], [$old->outcomes(), $new->outcomes()]);
        $this->assertSame(260, $this->assertNoCounterFell($new));
        $this->assertSame(['retry'], array_column($new->json('queen:audit')['actions'], 'action'));
        $this->assertSame([[], []], [Jobs::logged($old), Jobs::logged($new)]);
        $this->assertReleasedCommandsWork($old);
        // On Redis and Queen each host has a history of its own.
        $found = $new->json('queen:history', '--tag=user:ada@example.com')['attempts'];
        $this->assertCount(in_array($store, ['redis', 'queen'], true) ? 1 : 2, $found);
        $this->assertStringNotContainsString('ada@example.com', json_encode($found));
    }
}
