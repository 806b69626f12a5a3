"""Costs grow no faster than the job."""
from support import Case


class Growth(Case):
    def test_listing_a_kind_does_not_visit_the_others(self):
        self.make("""
            local kinds, start = {}, os.clock()
            for i = 1, 4000 do
              kinds[i] = moth.kind {}
              for _ = 1, 5 do moth.spawn(kinds[i]) end
            end
            local spawned = os.clock()
            for _, kind in ipairs(kinds) do assert(#moth.objects(kind) == 5) end
            print((os.clock() - spawned) / (spawned - start))""")
        self.assertLess(float(self.headless().stdout), 2)
