<?php

declare(strict_types=1);

namespace Tests\Counting;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\Services;

final class PruneTest extends PruneTestCase
{
    #[TestWith(['sqlite'])]
    #[TestWith(['redis'])]
    #[TestWith(['queen'])]
    public function testItForgetsAQueueAClassOrAConnectionAndNothingElse(string $store): void
    {
        $app = $this->workedApp(Services::storeEnv($store));

        $this->assertSame(
            ['series' => 2, 'attempts' => 3, 'failure_groups' => 1, 'queues' => 1, 'dry_run' => false],
            $app->json('queen:prune', '--queue=database:mail', '--force'),
        );
        $this->assertSame(
            ['App\Jobs\Good' => ['processed' => 1], 'App\Jobs\Other' => ['processed' => 1]],
            $app->outcomes(),
        );
        $this->assertSame([], $app->json('queen:failures')['groups']);
        $this->assertNotContains('mail', array_column($app->json('queen:queues')['queues'], 'queue'));

        $app->artisan('queen:prune', '--class=App/Jobs/Good', '--force')->succeeded();
        $this->assertSame(['App\Jobs\Other' => ['processed' => 1]], $app->outcomes('--window=30d'));

        $app->artisan('queen:prune', '--connection=data*', '--force')->succeeded();
        $app->run('App\Jobs\Good::dispatch()');
        $app->work();
        $this->assertSame(['App\Jobs\Good' => ['processed' => 1]], $app->outcomes());
    }
}
