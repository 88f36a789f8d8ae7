<?php

declare(strict_types=1);

namespace Tests\Bridge\Tags;

use PDO;
use Tests\Bridge\Support\InOneProcess;
use Tests\Tags\RecordedJobsTestCase;

final class RecordedJobsTest extends RecordedJobsTestCase
{
    use InOneProcess;

    public function testAnEncryptedJobAndOneThatDeletesItsModelAreRecorded(): void
    {
        $app = $this->app()->write('app/Erase.php', <<<'PHP'
            <?php
            namespace App;
            class Erase implements \Illuminate\Contracts\Queue\ShouldQueue {
                use \Illuminate\Foundation\Queue\Queueable;
                function __construct(private Tags\Customer $customer) {}
                function handle() { $this->customer->delete(); }
            }
            PHP);
        $app->json('queen:tags', 'add', 'App\Tags\Customer:1');
        $app->run(<<<'PHP'
            Schema::create('customers', fn ($table) => $table->id());
            dispatch(new App\Tags\EncryptedCarrier($customer = App\Tags\Customer::create()));
            dispatch(new App\Erase($customer));
            PHP);
        $app->work()->succeeded();

        $this->assertSame(['completed', 'completed'], $this->statuses($app, 'App\Tags\Customer:1'));
    }

    public function testARecordExpiresAfterTheRetentionTime(): void
    {
        $app = $this->app(['QUEEN_TAGS_RETENTION_MINUTES' => '90']);
        $app->json('queen:tags', 'add', 'a');
        $this->dispatch($app, ['a']);
        $app->work()->succeeded();
        [$job] = $app->json('queen:tags', 'show', 'a')['jobs'];

        $store = new PDO("sqlite:{$app->path}/storage/queen-monitor/monitor.sqlite");
        $expiresAtMs = $store->query("select expires_at from entries where key like 'tags/v1/jobs/%'")->fetchColumn();
        $this->assertEqualsWithDelta(strtotime($job['at']) + (90 * 60), $expiresAtMs / 1000, 60);
    }
}
