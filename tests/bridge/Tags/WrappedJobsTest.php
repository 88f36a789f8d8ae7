<?php

declare(strict_types=1);

namespace Tests\Bridge\Tags;

use Tests\Bridge\Support\InOneProcess;
use Tests\Tags\DispatchTestCase;

final class WrappedJobsTest extends DispatchTestCase
{
    use InOneProcess;

    public function testAListenerIsTaggedByItsOwnMethodAndByItsEvent(): void
    {
        $tags = $this->evaluate(<<<'PHP'
            class Shipped { public Customer $neverSet; function __construct(public Customer $customer) {} }
            class Labelled extends Shipped { function tags() { return ['event']; } }
            class Plain implements ShouldQueue { public Customer $neverSet; function handle() {} }
            class Own extends Plain { function tags(Shipped $event) { return ['to:' . $event->customer->id]; } }
            class Injected extends Plain { function __construct(private \stdClass $service) {} function tags() { return [$this->service->name]; } }
            $tagsOf = function ($listener, $event, $payload = []) {
                Event::forget($name = is_object($event) ? $event::class : $event);
                Event::listen($name, $listener);
                event($event, $payload);
                return Queued::lastTags();
            };
            return [
                $tagsOf(Plain::class, new Shipped(Customer::keyed(1))),
                $tagsOf(Own::class, new Shipped(Customer::keyed(2))),
                $tagsOf(Own::class, new Labelled(Customer::keyed(3))),
                $tagsOf(Injected::class, new Shipped(Customer::keyed(4))),
                $tagsOf(Plain::class, 'invoice.paid', [Invoice::keyed(5), 'text']),
                $tagsOf(\Illuminate\Events\queueable(static fn () => null)->resolve(), new Shipped(Customer::keyed(6))),
            ];
            PHP);

        $this->assertSame(
            [['Customer:1'], ['to:2', 'Customer:2'], ['to:3', 'event'], ['Customer:4'], ['Invoice:5'], ['Customer:6']],
            $tags,
        );
    }

    public function testMailNotificationsBroadcastsAndClosuresAreUnwrapped(): void
    {
        $tags = $this->evaluate(<<<'PHP'
            class Receipt extends \Illuminate\Mail\Mailable { function __construct(private Invoice $invoice) {} }
            class Due extends \Illuminate\Notifications\Notification implements ShouldQueue {
                use Queueable;
                function __construct(protected Invoice $invoice) {}
                function via() { return ['mail']; }
            }
            class Paid implements \Illuminate\Contracts\Broadcasting\ShouldBroadcast {
                function __construct(public Invoice $invoice) {}
                function broadcastOn() { return ['invoices']; }
            }
            Mail::to('a@example.test')->queue(new Receipt(Invoice::keyed(1)));
            $tags[] = Queued::lastTags();
            Notification::send([Customer::keyed(9)], new Due(Invoice::keyed(2)));
            $tags[] = Queued::lastTags();
            event(new Paid(Invoice::keyed(3)));
            $tags[] = Queued::lastTags();
            $invoice = Invoice::keyed(4);
            $tags[] = Queued::tagsOf(static function () use ($invoice) {});
            return $tags;
            PHP);

        $this->assertSame([['Invoice:1'], ['Invoice:2', 'Customer:9'], ['Invoice:3'], ['Invoice:4']], $tags);
    }
}
