{{-- `$link` gives the address for a tenant's tag. --}}
@if ($backlog->tenants !== [])
    <p class="caveat chips tenants">
        Tenants with the most pending
        @foreach ($backlog->tenants as $own)
            <a class="button" href="{{ $link("tenant:{$own->tenant}") }}">{{ $own->tenant }} <small>{{ QueenMonitor\Wording\Figures::count($own->jobs) }}</small></a>
        @endforeach
    </p>
@endif
