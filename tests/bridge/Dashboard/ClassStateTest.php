<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Alerts\AlertTestCase;
use Tests\Dashboard\Visitor;

final class ClassStateTest extends AlertTestCase
{
    private const MISHAP = 'App\Failures\Mishap';

    public function testAClassHasOneStateOnItsPageInTheListAndInTheCommand(): void
    {
        $app = $this->alerting()->configure('queen-monitor', [
            'alerts' => [
                'rules' => [
                    ['kind' => 'failure_rate', 'threshold' => '10%', 'min_attempts' => 1],
                    ['class' => 'Nightly', 'every' => '5m'],
                ],
            ],
        ]);
        $this->check($app, minutesOn: -10);
        $app->run('App\Failures\Mishap::dispatch("throw"); App\Queues\Chore::dispatch()');
        $app->work();
        $this->check($app);
        $finding = array_find($this->judgement($app)['findings'], static fn($own) => $own['class'] === self::MISHAP);
        $visitor = new Visitor($app->serve());
        $address = '/queen/jobs/class?name=' . urlencode(self::MISHAP);

        $report = $app->json('queen:jobs');
        $conditions = array_column([...$report['classes'], ...$report['other_classes']], 'condition', 'class');
        $this->assertEquals(
            [self::MISHAP => 'failing', 'App\Queues\Chore' => 'working', 'Nightly' => 'missing'],
            array_map(static fn($condition) => $condition['state'], $conditions),
        );
        $this->assertSame([$finding['cure'], 'error'], [
            $conditions[self::MISHAP]['cure'],
            $conditions[self::MISHAP]['level'],
        ]);
        $list = $visitor->get('/queen/jobs', Visitor::JSON)->json();
        $this->assertEquals($conditions, array_column(
            [...$list['classes'], ...$list['other_classes']],
            'condition',
            'class',
        ));
        $this->assertSame($conditions[self::MISHAP], $visitor->get($address, Visitor::JSON)->json()['condition']);

        $this->assertStringContainsString(
            $finding['title'],
            $visitor->get("{$address}&incident={$finding['id']}")->text('#flash + #state'),
        );
        $this->assertSame([[], ['See the alert']], [
            $visitor->texts('#gone'),
            $visitor->texts('#state a[href*=alerts]'),
        ]);
        $this->assertStringContainsString($finding['title'], $visitor->get('/queen/jobs')->text('#notable'));
        $this->assertEqualsCanonicalizing(['Failing', 'Working'], $visitor->texts('#classes [data-state]'));
        $this->assertStringStartsWith(
            self::MISHAP . ": Failing\n  {$finding['title']}",
            $app->artisan('queen:jobs')->output(),
        );
    }
}
